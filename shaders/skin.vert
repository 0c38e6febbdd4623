// Skins a vertex with up to four joints. Each joint is four texels: three rows of its matrix, and a tint.
uniform mat4 viewProjection;
uniform sampler2D joints;
uniform mat3 uvMatrix;
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 colour;
in uvec4 jointIndices;
in vec4 weights;
out vec3 worldPosition;
out vec3 worldNormal;
out vec2 textureUv;
out vec3 shade;
out vec4 tint;

vec4 blended(int row) {
    ivec4 texels = ivec4(jointIndices) * 4 + row;
    return weights.x * texelFetch(joints, ivec2(texels.x, 0), 0) + weights.y * texelFetch(joints, ivec2(texels.y, 0), 0)
         + weights.z * texelFetch(joints, ivec2(texels.z, 0), 0) + weights.w * texelFetch(joints, ivec2(texels.w, 0), 0);
}

void main() {
    mat3x4 rows = mat3x4(blended(0), blended(1), blended(2));
    worldPosition = vec4(position, 1.0) * rows;
    worldNormal = vec4(normal, 0.0) * rows;
    textureUv = (uvMatrix * vec3(uv, 1.0)).xy;
    shade = colour.rgb;
    tint = blended(3);
    gl_Position = viewProjection * vec4(worldPosition, 1.0);
}
