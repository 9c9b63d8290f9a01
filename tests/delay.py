"""A proxy on loopback that makes a server seem far away."""

import asyncio
import contextlib
import threading
from urllib.parse import urlsplit


async def _carry(reader, writer, delay):
    queue, clock = asyncio.Queue(), asyncio.get_running_loop().time

    async def deliver():
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while (item := await queue.get())[1]:
                await asyncio.sleep(item[0] - clock())
                writer.write(item[1])

    delivering = asyncio.create_task(deliver())
    with contextlib.suppress(OSError):
        while data := await reader.read(1 << 20):
            queue.put_nowait((clock() + delay, data))
    queue.put_nowait((0, b""))
    await delivering


@contextlib.contextmanager
def delayed(url, round_trip):
    """The address of the same page, with so many seconds added to each round trip."""
    port, started, found = urlsplit(url).port, threading.Event(), {}

    async def connect(reader, writer):
        with contextlib.suppress(asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("localhost", port)
            ways = (reader, far_writer), (far_reader, writer)
            await asyncio.gather(*(_carry(*way, round_trip / 2) for way in ways))

    async def serve():
        server = await asyncio.start_server(connect, "127.0.0.1", 0)
        found.update(
            port=server.sockets[0].getsockname()[1], loop=asyncio.get_running_loop(), end=asyncio.Event()
        )
        started.set()
        await found["end"].wait()
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    started.wait()
    try:
        yield url.replace(f":{port}", f":{found['port']}")
    finally:
        found["loop"].call_soon_threadsafe(found["end"].set)
        thread.join(5)
