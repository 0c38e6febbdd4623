// Copies the finished picture into the window.
uniform sampler2D picture;
in vec2 screen;
out vec4 outColour;

void main() {
    outColour = vec4(texture(picture, screen * 0.5 + 0.5).rgb, 1.0);
}
