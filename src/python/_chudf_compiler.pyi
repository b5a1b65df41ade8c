from compiler.building import build as build
