"""What Redis says of its own memory and settings. A Redis that will not say is taken to be well."""

from tilehall_server.store.client import Client


class Health:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def fullness(self) -> float:
        """How much of its `maxmemory` the fullest node uses, or 0 if none has one."""
        return max(
            (
                (node["used_memory"] - node.get("mem_not_counted_for_evict", 0)) / node["maxmemory"]
                for node in await self._client.info("memory")
                if node.get("maxmemory")
            ),
            default=0.0,
        )

    async def warnings(self) -> list[str]:
        policies = {node.get("maxmemory_policy", "noeviction") for node in await self._client.info("memory")}
        warnings = [
            f"Redis's maxmemory-policy is {policy}, which deletes matches and players when memory runs short. "
            "Set it to noeviction."
            for policy in sorted(policies - {"noeviction"})
        ]
        if any(node.get("aof_enabled") == 0 for node in await self._client.info("persistence")):
            warnings.append("Redis's append-only file is off, so a crash of Redis loses moves. Set appendonly yes.")
        return warnings
