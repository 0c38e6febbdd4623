// The figure as the light sees it, for the shadow on the ground.
out vec4 outColour;

void main() {
    outColour = vec4(1.0);
}
