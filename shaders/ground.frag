// The backdrop and the ground: a grid that fades with distance, and the actors' shadow.
// It writes no depth, so a figure that sinks below the ground stays visible.
// Positions are relative to the camera's target, and the grid is strongest under that.
uniform vec3 eye;
uniform mat3 rays;
uniform float groundHeight;
// The x and z of the world's origin, and of a crossing of grid lines that is near the target.
uniform vec2 worldOrigin;
uniform vec2 gridOrigin;
uniform float cell;
// The distance at which the ground has faded away.
uniform float extent;
uniform vec3 skyColour;
uniform vec3 horizonColour;
uniform vec3 floorColour;
uniform vec3 lineColour;
uniform vec3 xColour;
uniform vec3 zColour;
uniform float shadowStrength;
uniform mat4 toShadowMap;
uniform sampler2D shadowMap;

in vec2 screen;
out vec4 outColour;

const float SUBDIVISIONS = 5.0;

// How much of a pixel is on a line, given its distance from the line and its own size.
vec2 coverage(vec2 gap, vec2 pixel) {
    return 1.0 - min(gap / pixel, 1.0);
}

float grid(vec2 place, vec2 pixel, float spacing) {
    vec2 gap = abs(fract((place - gridOrigin) / spacing + 0.5) - 0.5) * spacing;
    vec2 lines = coverage(gap, pixel);
    // Lines closer than a few pixels would shimmer.
    lines *= 1.0 - smoothstep(0.04, 0.25, pixel / spacing);
    return max(lines.x, lines.y);
}

vec3 groundColour(vec2 place, vec2 pixel) {
    float fine = grid(place, pixel, cell / SUBDIVISIONS);
    float coarse = grid(place, pixel, cell);
    vec3 colour = mix(floorColour, lineColour, max(0.3 * fine, 0.8 * coarse));
    vec2 axes = coverage(abs(place - worldOrigin), pixel * 1.3) * 0.5;
    colour = mix(colour, xColour, axes.y);
    return mix(colour, zColour, axes.x);
}

float shadow(vec3 place) {
    vec2 at = (toShadowMap * vec4(place, 1.0)).xy * 0.5 + 0.5;
    if (any(lessThan(at, vec2(0.01))) || any(greaterThan(at, vec2(0.99)))) {
        return 0.0;
    }
    // The map is a silhouette, and its coarser levels give the soft edge.
    return 0.6 * textureLod(shadowMap, at, 1.0).a + 0.4 * textureLod(shadowMap, at, 3.0).a;
}

// A little noise hides the steps of a dark gradient.
float dither() {
    return (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
}

void main() {
    vec3 ray = normalize(rays * vec3(screen, 1.0));
    vec3 colour = mix(horizonColour, skyColour, smoothstep(-0.1, 0.5, ray.y));
    float travel = (groundHeight - eye.y) / (abs(ray.y) < 1e-5 ? 1e-5 : ray.y);
    vec3 place = eye + ray * travel;
    // Derivatives are undefined inside a branch.
    vec2 pixel = max(fwidth(place.xz), vec2(1e-9));
    if (travel > 0.0) {
        float fade = 1.0 - smoothstep(0.0, extent, length(place.xz));
        colour = mix(colour, groundColour(place.xz, pixel), fade * fade);
        colour *= 1.0 - shadowStrength * shadow(place);
    }
    outColour = vec4(colour + dither(), 1.0);
}
