from tilehall_server.store.inboxes import Inboxes


async def read(partition, cursor="0-0"):
    """The entries after `cursor`, of which there must be some."""
    inboxes = Inboxes(partition._client)
    try:
        return await inboxes.open(partition, cursor).take(30_000)
    finally:
        await inboxes.stop()
