uniform mat4 transform;
attribute vec3 vertex_position;
attribute vec3 vertex_detail;
attribute vec4 vertex_colour;

void main() {
    place = vertex_position;
    detail = vertex_detail;
    tint = vertex_colour;
    gl_Position = transform * vec4(vertex_position, 1.0);
}
