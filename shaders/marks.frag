// Gives a line, a dot or a ring an edge that is one pixel soft.
in vec4 markColour;
in vec3 markShape;
out vec4 outColour;

void main() {
    float radius = length(markShape.xy);
    float hole = markShape.z;
    float edge = max(fwidth(markShape.x), fwidth(markShape.y));
    float inside = 1.0 - smoothstep(1.0 - edge, 1.0, radius);
    float outsideHole = hole > 0.0 ? smoothstep(hole - edge, hole, radius) : 1.0;
    outColour = vec4(markColour.rgb, markColour.a * inside * outsideHole);
}
