import pytest

from tilehall_protocol.errors import Refusal
from tilehall_protocol.ids import MATCH_ID_LENGTH, PLAYER_ID_LENGTH, derive_id, is_player_id, match_id


def test_an_id_follows_from_its_secret_in_every_version():
    # SHA-256("abc") begins ba 78 16 bf 8f 01 cf ea, and the low five bits of each byte pick a character.
    assert derive_id("abc", 8) == "TRPZF1FA"


def test_derived_ids_differ_and_use_every_character_but_i_l_o_and_u():
    ids = {derive_id(str(number), MATCH_ID_LENGTH) for number in range(200)}
    assert len(ids) == 200
    assert set("".join(ids)) == set("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") - set("ILOU")
    assert all(match_id(derived) == derived for derived in ids)


@pytest.mark.parametrize("typed", ["10AB1CDE", "10ab1cde", " 10AB 1CDE\r\n", "10AB-1CDE", "10AB–1CDE", "IoABlCDE"])
def test_a_match_id_is_understood_as_people_type_it(typed):
    assert match_id(typed) == "10AB1CDE"


@pytest.mark.parametrize(
    "typed", ["", "10AB1CD", "10AB1CDEF", "10AB1CDU", "{10AB1C}", "10AB\x1b1CDE", "A" * 500], ids=len
)
def test_anything_else_is_an_unknown_match_in_short_printable_words(typed):
    with pytest.raises(Refusal, match="8 letters and digits") as caught:
        match_id(typed)
    assert caught.value.code == "unknown_match"
    assert caught.value.message.isprintable()
    assert len(caught.value.message) < 120


def test_a_player_id_is_recognised_only_in_its_exact_spelling():
    player = derive_id("abc", PLAYER_ID_LENGTH)
    assert is_player_id(player)
    assert not any(map(is_player_id, [player.lower(), player[:-1], f"{player}0", f"{player}\n", ""]))
