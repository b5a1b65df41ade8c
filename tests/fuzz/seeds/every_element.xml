<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE functions [<!ENTITY text "String">]>
<functions>
  <!-- A comment. -->
  <function>
    <type>executable</type>
    <name>f</name>
    <return_type>Nullable(&text;)</return_type>
    <return_name>out</return_name>
    <argument><type>Array(UInt64)</type><name>xs</name></argument>
    <format from_env="CHUDF_FORMAT" replace="replace">Native</format>
    <send_chunk_header>yes</send_chunk_header>
    <deterministic>1</deterministic>
    <execute_direct>0</execute_direct>
    <command_read_timeout>500</command_read_timeout>
    <command>chudf run 'a b.py' "f" --param n={n:UInt8}</command>
    <python>
      <script><![CDATA[def f(xs, *, n): return None]]></script>
      <entry>f</entry><venv>../venv</venv><version>3.12</version>
      <mode>batch</mode><batch_size>10</batch_size><on_null>null</on_null>
      <on_error>default</on_error><cache>5</cache><concurrency>2</concurrency>
      <show_values>0</show_values>
    </python>
  </function>
</functions>
