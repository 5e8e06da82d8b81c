import pytest

from nipen.errors import NipenError
from nipen.models.plus.model import PlusConfig


def test_settings_are_read_as_typed():
    config = PlusConfig.parse({"Learning-Rate": " 1e-2", "dims": "4.0", "drift": "No"})
    assert (config.learning_rate, config.dims, config.drift) == (0.01, 4, False)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("dimz", 2, "Did you mean dims"),
        ("dims", "2.5", "a whole number"),
        ("dims", 0, "at least 1"),
        ("dims", 10**9, "below 51"),
        ("learning_rate", "nan", "a number"),
        ("learning_rate", 0, "above 0"),
        ("drift", "perhaps", "true or false"),
    ],
)
def test_a_bad_setting_is_named(key, value, message):
    with pytest.raises(NipenError, match=message):
        PlusConfig.parse({key: value})
