"""TLS, passwords, and what a host is told about an address that does not work."""

import asyncio
import contextlib

import pytest

from tests.cluster.servers import CREDENTIALS, USER, Cluster, Server, make_certificate
from tests.support.commands import fresh_prefix
from tests.support.playing import play_out, start_match
from tilehall_server.store import Store, UnusableStore
from tilehall_server.store.address import cause_of, without_secrets


@pytest.fixture(scope="module", params=["standalone", "cluster"])
def secure(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    tls = make_certificate(folder, "ours")
    if request.param == "standalone":
        with Server(folder, tls=tls) as server:
            yield server
    else:
        with contextlib.closing(Cluster(folder, replicas=False, tls=tls)) as cluster:
            yield cluster.start()


def assert_no_secret(text):
    assert "sesame" not in text and USER not in text


async def complaint(url, prefix=None):
    with pytest.raises(UnusableStore) as raised:
        await Store.open(url, prefix or fresh_prefix())
    sentence = str(raised.value)
    assert_no_secret(sentence)
    assert sentence.endswith(".") and "\n" not in sentence
    return sentence


async def test_a_match_is_played_over_tls_and_no_secret_is_printed(secure, tilehall, connect):
    env = {"TILEHALL_REDIS": secure.url, "TILEHALL_LOG_LEVEL": "debug"}
    serve = await asyncio.to_thread(tilehall("serve", "--port", 0, "--prefix", fresh_prefix(), env=env).ready)
    ann = await connect(serve, "Ann")
    await play_out([ann], await start_match([ann], bots=1))
    assert serve.terminate() == 0
    assert "rediss://127.0.0.1" in serve.stdout
    assert_no_secret(serve.stdout + serve.stderr)


def test_help_does_not_show_the_address(tilehall):
    process = tilehall("worker", "--help", env={"TILEHALL_REDIS": f"redis://{CREDENTIALS}@127.0.0.1"})
    assert process.wait() == 0 and "--redis" in process.stdout
    assert_no_secret(process.stdout)


async def test_each_mistake_is_named(secure, tmp_path):
    url, (bare, _, _) = secure.url, secure.url.partition("?")
    assert "another user or password" in await complaint(url.replace("%4042", ""))
    assert "another user or password" in await complaint(url.replace(f"{CREDENTIALS}@", ""))
    assert "Cannot trust the certificate" in await complaint(bare)
    assert "Cannot trust" in await complaint(f"{bare}?ssl_ca_certs={make_certificate(tmp_path, 'theirs')[0]}")
    assert "Hostname mismatch" in await complaint(url.replace("127.0.0.1", "localhost"))
    assert "rediss://" in await complaint(bare.replace("rediss:", "redis:"))
    assert "ACL" in await complaint(url, prefix="forbidden")


async def test_a_database_number_works_except_on_a_cluster(secure):
    await (await Store.open(secure.url.replace("?", "/0?"), fresh_prefix())).close()
    numbered = secure.url.replace("?", "/3?")
    if isinstance(secure, Cluster):
        assert "only database 0" in await complaint(numbered)
    else:
        await (await Store.open(numbered, fresh_prefix())).close()
        assert "db3" in secure.admin.info("keyspace")


async def test_a_cluster_that_hides_its_layout_is_not_taken_for_one_redis(secure):
    first = secure.nodes[0] if isinstance(secure, Cluster) else secure
    first.call("ACL", "SETUSER", USER, "-cluster|slots")
    try:
        if first is secure:
            await (await Store.open(secure.url, fresh_prefix())).close()
        else:
            assert "cluster|slots" in await complaint(secure.url)
    finally:
        first.call("ACL", "SETUSER", USER, "+cluster|slots")


async def test_a_client_certificate_is_presented(tmp_path):
    certificate, key = tls = make_certificate(tmp_path, "ours")
    with Server(tmp_path, tls=tls) as server:
        server.call("CONFIG", "SET", "tls-auth-clients", "yes")
        assert "Redis at" in await complaint(server.url)
        await (await Store.open(f"{server.url}&ssl_certfile={certificate}&ssl_keyfile={key}", fresh_prefix())).close()


async def test_a_password_for_a_redis_that_has_none_is_named(redis_url):
    assert "has no password" in await complaint(redis_url.replace("//", "//:sesame@"))


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("sesame@127.0.0.1:1", "not valid"),
        ("redis://:open/sesame@127.0.0.1:1", "percent-encode"),
        ("redis://127.0.0.1:1/sesame@127.0.0.1:1", "percent-encode"),
        ("redis://127.0.0.1:1?sesame@127.0.0.1:1", "percent-encode"),
        ("redis://127.0.0.1:1#sesame@127.0.0.1:1", "percent-encode"),
        ("redis://:[sesame@127.0.0.1:1", "not valid"),
        ("redis://127.0.0.1:1/first", "not valid"),
        ("redis://127.0.0.1:1?pasword=sesame", "unknown option"),
        ("redis://127.0.0.1:1?retry_on_timeout=yes", "unknown option"),
        ("redis://127.0.0.1:1?ssl_ca_certs=ca.pem", "rediss://"),
        ("rediss://127.0.0.1:1?ssl_ca_certs=missing.pem", "No such file"),
        ("rediss://127.0.0.1:1?ssl_certfile=missing.pem", "ssl_certfile"),
        (f"rediss://127.0.0.1:1?ssl_ca_certs={__file__}", "not PEM"),
    ],
    ids=lambda value: value.replace(__file__, "this.py"),
)
async def test_a_malformed_address_is_refused_before_it_is_used(url, named):
    assert named in await complaint(url)


@pytest.mark.parametrize("query", ["password=open@sesame", "db=0&password=a@sesame", "ssl_password=a#b@sesame"])
def test_a_password_in_the_query_is_not_printed(query):
    assert without_secrets(f"rediss://h:1?{query}") == "rediss://h:1"


def test_a_refusal_does_not_name_the_user():
    assert_no_secret(cause_of(f"User {USER} has no permissions to run the 'eval' command"))
