import pytest

from kikiwake._base.masking import MASK, masked

SECRETS = {
    "api_key": "plain",
    "apiKey": "plain",
    "X-Api-Key": "plain",
    "OPENAI_API_KEYS": ["one", "two"],
    "Authorization": "Basic dXNlcg==",
    "Set-Cookie": "session=1",
    "auth": ("user", "pass"),
    "client_secret": "plain",
    "aws_secret_access_key": "plain",
    "db_password": 1234,
    "credentials": {"user": "me"},
    "access_token": "plain",
    "token": "do-not-save",
    "azure_key": "0123456789abcdef0123456789abcdef",
}
DATA = {
    "author": "Natsume Soseki",
    "authority": "the city",
    "keyword": "password",
    "keywords": ["password", "reset"],
    "key": "reports/2024/q1.pdf",
    "answer_key": "B",
    "primary_key": "customer_id",
    "monkey": "0123456789abcdef",
    "token": "internationalisation",
    "eos_token": "<|endoftext|>",
    "tokens": ["a-b-c-d-e-f"],
    "max_tokens": 100,
    "header": "Chapter 1",
    "secretary": "Sato",
    "prior_authorization": "approved",
    "has_password": True,
    "reveals_secret": 1,
    "valid_token": "yes",
    "next_token": "New_York",
    "row_key": "123e4567-e89b-12d3-a456-426614174000",
    "s3_key": "audio/common_voice_20240101120000.mp3",
    "url": "https://sk-hynix.com/?key=apple",
    "api_key": None,
    "prose": "Bearer bonds pay. Password: forgotten. Use sk-learn-style APIs for risk-assessment.",
    "code": "api_key = os.environ['KEY']; password = my_password; ssh://git@example.com",
}


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_is_masked_by_its_name_at_any_depth(name):
    assert masked([{"a": {name: SECRETS[name], "b": 1}}]) == [{"a": {name: MASK, "b": 1}}]
    assert masked([(name, SECRETS[name]), ("Accept", "*/*")]) == [[name, MASK], ["Accept", "*/*"]]


def test_headers_are_masked_in_any_form():
    forms = [
        {b"x-api-key": b"opensesame"},
        [(b"x-api-key", b"opensesame")],
        [{"name": "x-api-key", "value": "opensesame"}],
        ["curl", "--api-key", "opensesame"],
        {"Authorization": "Token opensesame"},
        {"credentials": {"any": "opensesame"}},
    ]
    for form in forms:
        assert "opensesame" not in str(masked([form, "It was opensesame."]))


def test_everything_else_is_kept():
    assert masked(DATA) == DATA


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("鍵は{}です", "sk-proj-abcDEF123"),
        ("Incorrect key: {}.", "sk-abc****wxyz"),
        ("{}", "ghp_" + "a1" * 18),
        ("header Bearer {} refused", "abc.def-123"),
        ("postgres://{}@db/x", "me:hunter"),
        ("GET /v1?key={}&q=1", "plaintext"),
        ("Authorization: Basic {}", "dXNlcjpwYXNz=="),
        ("password={}&a=1", "p@ss!w0rd"),
        (r"{{\"api_key\": \"{}\"}}", "abcd12345"),
        ("GET /v1?q=1&access_token={}", "do-not-save"),
        ("Client(api_key='{}')", "abcd12345"),
        ('{{"X-Api-Key": "{}"}}', "abcd12345"),
    ],
)
def test_a_secret_in_a_text_is_masked_by_its_shape(text, secret):
    assert masked(text.format(secret)) == text.format(MASK)


def test_a_secret_that_is_named_anywhere_is_masked_everywhere(monkeypatch):
    monkeypatch.setenv("SOME_SERVICE_TOKEN", "from-the-environment")
    text = "Tried opensesame and from-the-environment."
    assert masked(text, beside={"password": "opensesame"}) == f"Tried {MASK} and {MASK}."


@pytest.mark.parametrize("count", [3, 300])
def test_every_named_secret_is_masked_in_a_text_however_many_there_are(count):
    # They start alike, and some hold others, as "opensesame1" and "opensesame12" do.
    secrets = [f"opensesame{n}" for n in range(count)]
    users = [{"password": secret} for secret in secrets]
    assert masked("と".join(secrets), beside=users) == "と".join([MASK] * count)
    assert masked("opensesame!", beside=users) == "opensesame!"
