functions:
  - &first
    type: executable_pool
    name: f
    return_type: "Tuple(a UInt8, b String)"
    argument:
      - &text {type: String, name: s}
      - type: UInt8
    format: {"@from_env": CHUDF_FORMAT, "@replace": replace, "#text": RowBinary}
    send_chunk_header: true
    command: f.py
    python:
      script: |
        def f(s, n):
            return n, s
  - type: executable
    name: g
    return_type: UInt8
    argument: *text
    format: Native
    command: g.py {n:String}
    python: {module: g, on_error: "null"}
