in vec4 markColour;
in vec3 markShape;
out vec4 outColour;

void main() {
    float radius = length(markShape.xy);
    float edge = max(fwidth(markShape.x), fwidth(markShape.y));
    float inside = 1.0 - smoothstep(1.0 - edge, 1.0, radius);
    float outsideHole = markShape.z > 0.0 ? smoothstep(markShape.z - edge, markShape.z, radius) : 1.0;
    outColour = vec4(markColour.rgb, markColour.a * inside * outsideHole);
}
