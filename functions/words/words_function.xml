<functions>
  <function>
    <type>executable_pool</type>
    <name>words</name>
    <argument><type>String</type><name>body</name></argument>
    <return_type>Array(Tuple(word String, position Int64))</return_type>
    <return_name>result</return_name>
    <format>RowBinaryWithNamesAndTypes</format>
    <command>words.py words</command>
    <send_chunk_header>1</send_chunk_header>
    <deterministic>1</deterministic>
    <max_command_execution_time>125</max_command_execution_time>
    <command_read_timeout>125000</command_read_timeout>
    <command_write_timeout>125000</command_write_timeout>
    <check_exit_code>1</check_exit_code>
    <stderr_reaction>log_last</stderr_reaction>
  </function>
</functions>
