#version 120
// Comes before every shader.
uniform vec3 eye;
varying vec3 place;
varying vec3 detail; // each fragment shader says what this holds
varying vec4 tint;

const vec3 sun = vec3(0.2, 0.8, 0.57);
const vec3 sky = vec3(0.085, 0.11, 0.165); // SKY in palette.h
