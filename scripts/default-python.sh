#!/bin/sh
# Prints the Python to build for: the system's if it has headers, else the one on PATH.
has_headers='import os, sys, sysconfig
sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))'
if /usr/bin/python3 -c "$has_headers" 2>/dev/null; then
    echo /usr/bin/python3
else
    echo python3
fi
