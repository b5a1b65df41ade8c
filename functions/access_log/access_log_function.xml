<functions>
  <function>
    <type>executable_pool</type>
    <name>parse_access_log</name>
    <argument><type>String</type><name>line</name></argument>
    <return_type>Tuple(client String, time DateTime('UTC'), method String, path String, status UInt16, size Nullable(UInt64))</return_type>
    <return_name>result</return_name>
    <format>RowBinaryWithNamesAndTypes</format>
    <command>access_log.py parse_access_log</command>
    <send_chunk_header>1</send_chunk_header>
    <deterministic>1</deterministic>
    <max_command_execution_time>125</max_command_execution_time>
    <command_read_timeout>125000</command_read_timeout>
    <command_write_timeout>125000</command_write_timeout>
    <check_exit_code>1</check_exit_code>
    <stderr_reaction>log_last</stderr_reaction>
  </function>
</functions>
