import base58

from chudf import udf


@udf
def wallet_address(key_hash: bytes) -> str:
    """The Bitcoin address of a public key's hash."""
    return base58.b58encode_check(b"\x00" + key_hash).decode()
