<functions>
  <function>
    <type>executable_pool</type>
    <name>max_drawdown</name>
    <argument><type>Array(Float64)</type><name>prices</name></argument>
    <return_type>Float64</return_type>
    <return_name>result</return_name>
    <format>RowBinaryWithNamesAndTypes</format>
    <command>drawdown.py max_drawdown</command>
    <send_chunk_header>1</send_chunk_header>
    <deterministic>1</deterministic>
    <max_command_execution_time>125</max_command_execution_time>
    <command_read_timeout>125000</command_read_timeout>
    <command_write_timeout>125000</command_write_timeout>
    <check_exit_code>1</check_exit_code>
    <stderr_reaction>log_last</stderr_reaction>
  </function>
</functions>
