// Skins a vertex with up to four joints, which three-d's own meshes cannot do.
// The outputs have the names that three-d's materials expect, but for `tint` and the later UV sets.
uniform mat4 viewProjection;
// It takes root space to the space that is drawn.
uniform mat4 modelMatrix;
// Each joint is four texels: three rows of its matrix, and a tint.
uniform sampler2D joints;
// The share of its distance by which a surface is brought towards the eye. It is 0 unless set.
uniform float lift;
uniform vec3 cameraPosition;

in vec3 position;
in vec3 normal;
in vec4 tangent;
in vec2 firstUv;
in vec2 secondUv;
in vec2 thirdUv;
in vec3 colour;
in uvec4 jointIndices;
in vec4 weights;

out vec3 pos;
out vec3 nor;
out vec3 tang;
out vec3 bitang;
out vec2 uvs;
out vec2 secondUvs;
out vec2 thirdUvs;
out vec4 col;
out vec4 tint;

// The weighted sum of one of the four texels of this vertex's joints.
vec4 blendedTexel(int texel) {
    ivec4 columns = ivec4(jointIndices) * 4 + texel;
    return weights.x * texelFetch(joints, ivec2(columns.x, 0), 0)
         + weights.y * texelFetch(joints, ivec2(columns.y, 0), 0)
         + weights.z * texelFetch(joints, ivec2(columns.z, 0), 0)
         + weights.w * texelFetch(joints, ivec2(columns.w, 0), 0);
}

// Unlike `normalize`, this leaves a zero vector as it is.
vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-20));
}

void main() {
    mat3x4 rows = mat3x4(blendedTexel(0), blendedTexel(1), blendedTexel(2));
    vec4 placed = modelMatrix * vec4(vec4(position, 1.0) * rows, 1.0);
    gl_Position = viewProjection * vec4(mix(placed.xyz, cameraPosition, lift), 1.0);
    pos = placed.xyz;
    nor = unit(mat3(modelMatrix) * (vec4(normal, 0.0) * rows));
    tang = unit(mat3(modelMatrix) * (vec4(tangent.xyz, 0.0) * rows));
    bitang = cross(nor, tang) * tangent.w;
    uvs = firstUv;
    secondUvs = secondUv;
    thirdUvs = thirdUv;
    col = vec4(colour, 1.0);
    tint = blendedTexel(3);
}
