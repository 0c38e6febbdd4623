// Copies a thumbnail into the window, with its top corners rounded.
uniform sampler2D picture;
// The size of the tile and the radius of its corners, in pixels.
uniform vec2 size;
uniform float radius;
in vec2 screen;
out vec4 outColour;

void main() {
    vec2 fromCentre = vec2(abs(screen.x), screen.y) * size * 0.5;
    vec2 intoCorner = max(fromCentre - (size * 0.5 - radius), 0.0);
    float coverage = clamp(radius - length(intoCorner) + 0.5, 0.0, 1.0);
    outColour = vec4(texture(picture, screen * 0.5 + 0.5).rgb, coverage);
}
