from compiler.build import build as build
