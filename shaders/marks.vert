// Lines and dots, already laid out in clip space so that their size is in pixels.
in vec4 position;
in vec4 colour;
// Across the mark, from -1 to 1; then the radius of its hole.
in vec3 shape;
out vec4 markColour;
out vec3 markShape;

void main() {
    markColour = colour;
    markShape = shape;
    gl_Position = position;
}
