// Studio lighting that turns with the camera, so that a figure reads well from every side.
uniform vec3 eye;
uniform vec3 keyLight;
uniform vec4 baseColour;
uniform sampler2D image;
// 0 lights the surface fully; 1 shows it flat, as suits a texture under study.
uniform float flatness;
in vec3 worldPosition;
in vec3 worldNormal;
in vec2 textureUv;
in vec3 shade;
in vec4 tint;
out vec4 outColour;

void main() {
    // Images are uploaded bottom row first, and v = 0 is the top.
    vec4 surface = baseColour * texture(image, vec2(textureUv.x, 1.0 - textureUv.y));
    if (surface.a < 0.02) discard;
    vec3 albedo = mix(surface.rgb, tint.rgb, tint.a) * shade;

    vec3 toEye = normalize(eye - worldPosition);
    vec3 normal = worldNormal * inversesqrt(max(dot(worldNormal, worldNormal), 1e-20));
    // Both sides are drawn, and some models' normals disagree with their winding.
    normal = dot(normal, toEye) < -0.25 ? -normal : normal;
    float facing = max(dot(normal, toEye), 0.0);
    float key = max(dot(normal, keyLight) * 0.85 + 0.15, 0.0);
    vec3 light = mix(vec3(0.07, 0.065, 0.06), vec3(0.17, 0.19, 0.23), normal.y * 0.5 + 0.5) + vec3(0.86, 0.82, 0.76) * key + 0.1 * facing;
    float rim = (1.0 - facing) * (1.0 - facing) * (1.0 - facing);
    float gloss = pow(max(dot(normal, normalize(keyLight + toEye)), 0.0), 36.0);
    vec3 lit = sqrt(albedo * albedo * light + vec3(0.07, 0.09, 0.12) * rim + 0.07 * gloss);
    outColour = vec4(mix(lit, albedo, flatness), surface.a);
}
