import asyncio


async def nap(n: int) -> int:
    await asyncio.sleep(0.01)
    return n
