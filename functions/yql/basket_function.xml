<functions>
    <function>
        <type>executable_pool</type>
        <name>basket</name>
        <return_type>Tuple(dearest Nullable(String), total UInt64)</return_type>
        <argument>
            <type>Array(Tuple(cents UInt32, quantity UInt32, sku String))</type>
            <name>items</name>
        </argument>
        <argument><type>Map(String, UInt8)</type><name>discounts</name></argument>
        <format>RowBinaryWithNamesAndTypes</format>
        <send_chunk_header>1</send_chunk_header>
        <deterministic>1</deterministic>
        <command>basket.py</command>
        <python>
            <signature><![CDATA[
                Callable<(
                    List<Struct<sku:String, cents:Uint32, quantity:Uint32>>,
                    Dict<String, Uint8>
                )->Struct<total:Uint64, dearest:String?>>
            ]]></signature>
        </python>
    </function>
</functions>
