<functions>
  <function>
    <type>executable_pool</type>
    <name>classify</name>
    <argument><type>String</type><name>text</name></argument>
    <return_type>Tuple(value Tuple(topic Enum8('other' = 1, 'billing' = 2, 'delivery' = 3, 'account' = 4), urgency Int64, summary String), error String)</return_type>
    <return_name>result</return_name>
    <format>RowBinaryWithNamesAndTypes</format>
    <command>classify.py classify</command>
    <send_chunk_header>1</send_chunk_header>
    <deterministic>1</deterministic>
    <max_command_execution_time>31536000</max_command_execution_time>
    <command_read_timeout>155000</command_read_timeout>
    <command_write_timeout>155000</command_write_timeout>
    <check_exit_code>1</check_exit_code>
    <stderr_reaction>log_last</stderr_reaction>
  </function>
</functions>
