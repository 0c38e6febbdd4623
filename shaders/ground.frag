// The backdrop and the ground: a grid that fades with distance, and the figure's shadow.
// It writes no depth, so a figure that sinks below the ground stays visible.
uniform vec3 eye;
uniform mat3 rays;
// Where the grid is strongest; its y is the height of the ground.
uniform vec3 centre;
uniform float cell;
uniform float extent;
uniform vec3 skyColour;
uniform vec3 horizonColour;
uniform vec3 floorColour;
uniform vec3 lineColour;
uniform vec3 xColour;
uniform vec3 zColour;
uniform float shadowStrength;
uniform mat4 toLight;
uniform sampler2D shadowMap;
in vec2 screen;
out vec4 outColour;

// How much of a pixel is on a line, given its distance from the line and its own size.
vec2 coverage(vec2 gap, vec2 pixel) {
    return 1.0 - min(gap / pixel, 1.0);
}

float grid(vec2 place, vec2 pixel, float spacing) {
    vec2 lines = coverage(abs(fract(place / spacing + 0.5) - 0.5) * spacing, pixel);
    // Lines closer than a few pixels would shimmer.
    lines *= 1.0 - smoothstep(0.04, 0.25, pixel / spacing);
    return max(lines.x, lines.y);
}

float shadow(vec3 place) {
    vec2 at = (toLight * vec4(place, 1.0)).xy * 0.5 + 0.5;
    if (any(lessThan(at, vec2(0.01))) || any(greaterThan(at, vec2(0.99)))) return 0.0;
    // The map is a blurred silhouette: its coarser levels give the soft edge.
    return 0.6 * textureLod(shadowMap, at, 1.0).r + 0.4 * textureLod(shadowMap, at, 3.0).r;
}

void main() {
    vec3 ray = normalize(rays * vec3(screen, 1.0));
    vec3 colour = mix(horizonColour, skyColour, smoothstep(-0.1, 0.5, ray.y));
    float travel = (centre.y - eye.y) / (abs(ray.y) < 1e-5 ? 1e-5 : ray.y);
    vec3 place = eye + ray * travel;
    vec2 pixel = max(fwidth(place.xz), vec2(1e-9));
    float fade = travel > 0.0 ? 1.0 - smoothstep(0.0, extent, length(place.xz - centre.xz)) : 0.0;

    vec2 axes = coverage(abs(place.xz), pixel * 1.3) * 0.5;
    vec3 ground = mix(floorColour, lineColour, max(0.3 * grid(place.xz, pixel, cell / 5.0), 0.8 * grid(place.xz, pixel, cell)));
    ground = mix(mix(ground, xColour, axes.y), zColour, axes.x);
    colour = mix(colour, ground, fade * fade);
    if (travel > 0.0) colour *= 1.0 - shadowStrength * shadow(place);
    // A little noise hides the steps of a dark gradient.
    outColour = vec4(colour + (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0, 1.0);
}
