// The colour of a surface, lit by three-d's lights.
// It follows three-d's own source, which supplies `calculate_lighting` and `color_mapping`.
uniform vec3 cameraPosition;
// Colours and colour textures are in sRGB.
uniform vec4 baseColour;
uniform sampler2D colourTexture;
uniform int colourUvSet;
uniform mat3 uvMatrix;
uniform int hasNormalMap;
uniform sampler2D normalMap;
uniform int normalUvSet;
// A layer paints a pattern where the red of its mask says.
uniform int hasLayer;
uniform int layerMultiplies;
uniform sampler2D layerPattern;
uniform int patternUvSet;
uniform mat3 patternMatrix;
uniform sampler2D layerMask;
uniform int maskUvSet;
uniform float surfaceRoughness;
// The factor on the light that the surface gives back.
uniform float exposure;
// Unless it is negative, texels whose alpha is below it are cut out, and the rest are opaque.
uniform float alphaCutoff;
// 0 lights the surface fully, and 1 shows its colour as it is.
uniform float flatness;

in vec3 pos;
in vec3 nor;
in vec3 tang;
in vec3 bitang;
in vec2 uvs;
in vec2 secondUvs;
in vec2 thirdUvs;
in vec4 col;
in vec4 tint;

layout (location = 0) out vec4 outColour;

const float METALLIC = 0.0;
const float UNOCCLUDED = 1.0;
// A fragment that is fainter than this must not hide what is behind it.
const float FAINTEST = 0.02;
// A normal that points away from the eye by more than this is that of the other side.
const float FACING_AWAY = -0.25;
// A cool edge sets a figure off from the backdrop.
const vec3 RIM_COLOUR = vec3(0.055, 0.07, 0.1);

vec3 toLinear(vec3 srgb) {
    vec3 curved = pow((srgb + 0.055) / 1.055, vec3(2.4));
    return mix(srgb / 12.92, curved, step(0.04045, srgb));
}

vec3 toSrgb(vec3 colour) {
    vec3 curved = 1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055;
    return mix(colour * 12.92, curved, step(0.0031308, colour));
}

vec2 uvOf(int set, mat3 matrix) {
    vec2 uv = set == 0 ? uvs : set == 1 ? secondUvs : thirdUvs;
    return (matrix * vec3(uv, 1.0)).xy;
}

vec3 withLayer(vec3 base) {
    vec3 below = toLinear(base);
    vec3 pattern = toLinear(texture(layerPattern, uvOf(patternUvSet, patternMatrix)).rgb);
    float strength = texture(layerMask, uvOf(maskUvSet, mat3(1.0))).r;
    return toSrgb(mix(below, layerMultiplies != 0 ? below * pattern : pattern, strength));
}

vec3 shadingNormal(vec3 toEye) {
    vec3 normal = nor * inversesqrt(max(dot(nor, nor), 1e-20));
    // The winding cannot tell the side, as the normals of some models disagree with it.
    float side = dot(normal, toEye) < FACING_AWAY ? -1.0 : 1.0;
    if (hasNormalMap != 0) {
        vec3 bump = texture(normalMap, uvOf(normalUvSet, uvMatrix)).xyz * 2.0 - 1.0;
        normal = normalize(tang * bump.x + bitang * bump.y + normal * max(bump.z, 0.01));
    }
    return normal * side;
}

void main() {
    vec4 texel = texture(colourTexture, uvOf(colourUvSet, uvMatrix));
    if (hasLayer != 0) {
        texel.rgb = withLayer(texel.rgb);
    }
    vec3 toEye = normalize(cameraPosition - pos);
    vec3 normal = shadingNormal(toEye);
    if (alphaCutoff >= 0.0) {
        texel.a = step(alphaCutoff, texel.a);
    }
    vec4 surface = baseColour * texel;
    if (surface.a < FAINTEST) {
        discard;
    }

    vec3 albedo = mix(surface.rgb, tint.rgb, tint.a) * col.rgb;
    vec3 lit = calculate_lighting(
        cameraPosition, toLinear(albedo), pos, normal, METALLIC, surfaceRoughness, UNOCCLUDED);
    lit *= exposure;
    float edge = 1.0 - max(dot(normal, toEye), 0.0);
    lit += RIM_COLOUR * edge * edge * edge;
    outColour = vec4(mix(color_mapping(lit), albedo, flatness), surface.a);
}
