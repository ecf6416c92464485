"""Token limits, small accounts and wrong names, replayed in each provider's own words."""

import pytest
from llm_server import Fail, Say

import kikiwake as kw
from kikiwake._base.jsonable import fingerprint
from kikiwake._measure.llm import cache
from kikiwake._measure.llm.calling import Caller
from kikiwake._measure.llm.client import Client
from kikiwake._measure.llm.settings import Request, Settings
from kikiwake._measure.usage import Usage

QUERIES, WORDS = ["アカ", "アキ", "アク"], ["アサ", "アシ", "アス"]
GOOD, RANKING = '{"reranked": [2, 0]}', ["アス", "アサ"]
OPENROUTER = "openrouter/maker/unlisted"
BEDROCK = "bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0"
THINKING, RAMBLING = Say("", "length"), Say("Well, " * 50, "length")


@pytest.fixture(autouse=True)
def waits(server, monkeypatch):
    """Every provider is the server, with made-up credentials, and waits are only noted."""
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.setenv(name, server.key)
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    server.respond, noted = lambda _: GOOD, []
    monkeypatch.setattr(Caller, "_sleep", lambda _, seconds: noted.append(seconds))
    return noted


@pytest.fixture
def rank(server):
    def rank(name, **options):
        options = {"topn": 2, "batch_size": 1, "api_base": server.root} | options
        return kw.rank_by_reasoning_llm(QUERIES, [WORDS] * 3, model_name=name, **options)

    return rank


def limit_of(call):
    body = call.body.get("inferenceConfig", call.body)
    return body.get("maxTokens") or body.get("max_tokens") or body["max_completion_tokens"]


def limits(server):
    return [limit_of(call) for call in server.calls]


def openai_account(tokens_a_minute, prompt=500):
    def refuse(call):
        if (requested := limit_of(call) + prompt) > tokens_a_minute:
            said = (
                "Request too large for gpt-5-mini in organization org-1 on tokens per min (TPM): "
                f"Limit {tokens_a_minute}, Requested {requested}. The input or output tokens must "
                "be reduced in order to run successfully."
            )
            return Fail(429, said, "rate_limit_exceeded")
        return None

    return refuse


def openrouter_account(affordable):
    def refuse(call):
        if limit_of(call) > affordable:
            said = (
                "This request requires more credits, or fewer max_tokens. You requested up to "
                f"{limit_of(call)} tokens, but can only afford {affordable}."
            )
            return Fail(402, body={"error": {"code": 402, "message": said}})
        return None

    return refuse


def model_that_needs(tokens):
    return lambda call: THINKING if limit_of(call) < tokens else GOOD


def bedrock_error(status, kind, message):
    return Fail(status, headers={"x-amzn-ErrorType": kind}, body={"message": message})


SMALL_ACCOUNTS = [
    ("gpt-5-mini", openai_account),
    ("openrouter/deepseek/deepseek-v4-pro", openrouter_account),
]


@pytest.mark.parametrize(("name", "account"), SMALL_ACCOUNTS)
@pytest.mark.parametrize("size", [30_000, 900])
def test_a_small_account_refuses_once_and_then_serves_every_row(
    server, rank, waits, name, account, size
):
    server.respond = lambda call: account(size)(call) or GOOD
    assert rank(name, max_retries=0).ranked_wordlists == [RANKING] * 3
    first, *later = limits(server)
    assert (first, len(later), len(set(later)), any(waits)) == (33_000, 3, 1, False)


@pytest.mark.parametrize(("name", "account"), SMALL_ACCOUNTS)
def test_a_lowered_limit_grows_as_far_as_the_account_allows(server, rank, name, account):
    server.respond = lambda call: account(8000)(call) or model_that_needs(6000)(call)
    assert rank(name).ranked_wordlists == [RANKING] * 3
    assert len(server.calls) == 6  # Refused, cut off and refused, and then one for each row.


@pytest.mark.parametrize("affordable", [0, 40, 2000])
def test_credit_for_no_whole_reply_stops_the_run(server, rank, affordable):
    refuse = openrouter_account(affordable)
    server.respond = lambda call: refuse(call) or THINKING
    with pytest.raises(kw.LLMSetupError, match="Add credit"):
        rank(OPENROUTER)
    assert {call.query for call in server.calls} == {"アカ"}


def test_a_prompt_over_the_rate_limit_fails_its_row_alone_and_at_once(server, rank):
    refuse = openai_account(30_000, prompt=40_000)
    server.respond = lambda call: refuse(call) if call.query == "アカ" else GOOD
    with pytest.warns(kw.KikiwakeWarning, match="larger than the account's rate limit"):
        assert rank("gpt-5-mini").ranked_wordlists == [[], RANKING, RANKING]
    assert limits(server) == [33_000] * 3


def test_an_unlisted_model_starts_with_a_modest_limit(server, rank):
    rank("hosted_vllm/x", reasoning_effort="medium")
    assert limits(server) == [5000] * 3


@pytest.mark.parametrize("cut_off", [THINKING, Say("<think>Hm, so", "length")])
def test_only_the_first_row_climbs_to_a_thinking_models_limit(server, rank, cut_off):
    server.respond = lambda call: cut_off if limit_of(call) < 12_000 else GOOD
    assert rank("openai/thinker").ranked_wordlists == [RANKING] * 3
    assert limits(server) == [1000, 9000, 27_000, 27_000, 27_000]


def test_a_reply_that_never_ends_raises_no_later_limit(server, rank):
    server.respond = lambda call: RAMBLING if call.query == "アカ" else GOOD
    with pytest.warns(kw.KikiwakeWarning, match="cut off at 9,000 tokens: 'Well.*set max_tokens"):
        rank("openai/x")
    assert limits(server) == [1000, 3000, 9000, 1000, 1000]


def test_the_users_limit_is_never_raised(server, rank):
    server.script = [RAMBLING]
    with pytest.warns(kw.KikiwakeWarning, match="cut off at max_tokens=50.*Well, Well"):
        assert rank("gpt-4o-mini", max_tokens=50).ranked_wordlists == [[], RANKING, RANKING]
    assert limits(server) == [50] * 3


def test_bedrock_is_given_a_minute_after_a_429(server, rank, waits):
    said = "Too many tokens, please wait before trying again."
    server.script = [bedrock_error(429, "ThrottlingException", said)]
    assert rank(BEDROCK).ranked_wordlists == [RANKING] * 3
    assert waits == [pytest.approx(60.5, abs=0.5)]
    assert server.calls[0].headers["authorization"].startswith("AWS4-HMAC-SHA256")


@pytest.mark.parametrize("effort", [None, "low", "high"])
def test_bedrocks_quota_is_charged_a_modest_limit(server, rank, effort):
    rank(BEDROCK, reasoning_effort=effort)
    fields = server.calls[0].body.get("additionalModelRequestFields", {})
    budget = fields["thinking"]["budget_tokens"] if effort else 0
    assert budget + 1000 <= limit_of(server.calls[0]) <= 7000


def openrouter_error(status, message, code=None):
    return Fail(status, body={"error": {"code": code or status, "message": message}})


NO_PROFILE = (
    "Invocation of model ID anthropic.claude-sonnet-4-5 with on-demand throughput isn't supported. "
    "Retry your request with the ID or ARN of an inference profile that contains this model."
)
NO_ID = "The provided model identifier is invalid."
DAILY = "Too many tokens per day, please wait before trying again."


@pytest.mark.parametrize(
    ("name", "failure", "mend"),
    [
        (BEDROCK, bedrock_error(400, "ValidationException", NO_ID), "Unknown model"),
        (BEDROCK + "x", bedrock_error(400, "ValidationException", NO_ID), "Unknown model"),
        (BEDROCK, bedrock_error(400, "ValidationException", NO_PROFILE), "inference profile"),
        (BEDROCK, bedrock_error(429, "ThrottlingException", DAILY), "quota"),
        (OPENROUTER, openrouter_error(400, "maker/unlisted is not a valid model ID"), "Unknown"),
        (OPENROUTER, openrouter_error(200, "maker/x is not a valid model ID", 400), "Unknown"),
        (OPENROUTER, openrouter_error(400, "Model maker/unlisted is not available"), "Unknown"),
        (OPENROUTER, openrouter_error(400, "Bad request", "invalid_model"), "Unknown"),
        (OPENROUTER, openrouter_error(404, "No endpoints found for maker/unlisted."), "Unknown"),
        (OPENROUTER, openrouter_error(429, "Rate limit exceeded: free-models-per-day."), "quota"),
        ("gpt-4o-mini", Fail(429, "Rate limit reached on requests per day (RPD)"), "quota"),
    ],
)
def test_a_wrong_name_or_a_spent_day_stops_the_run(server, rank, name, failure, mend):
    server.respond = lambda _: failure
    with pytest.raises(kw.LLMSetupError, match=mend):
        rank(name)
    assert len(server.calls) == 1


def test_a_server_that_ignores_the_schema_is_asked_for_json_in_words(server):
    verdict = {"reason": "It is right.", "grade": 5}
    server.respond = lambda call: verdict if '"grade"' in call.system else "Five out of five."
    judge = kw.metrics.Judge("openai/x", votes=1)
    assert judge({"question": "Where?", "answer": "Paris"}, {"answer": "Paris"}) == 1
    (call,) = server.calls
    assert (call.body["response_format"]["type"], "JSON" in call.system) == ("json_schema", True)


def test_the_published_prompt_asks_for_json_only_once_the_schema_was_ignored(server, rank):
    server.respond = lambda call: GOOD if "JSON" in call.system else "2, 0"
    assert rank("openai/x", prompt="upstream").ranked_wordlists == [RANKING] * 3
    assert "JSON" not in server.calls[0].system


def test_a_reply_under_the_first_releases_key_is_still_found(server):
    messages = [{"role": "user", "content": "Why?"}]
    schema = {"title": "why", "type": "object", "properties": {"a": {"type": "integer"}}}
    key = fingerprint([[server.url, "gpt-4o"], messages, [0.0, None, None], schema, [0, 0]])
    cache.put(key, "gpt-4o", cache.Stored('{"a": 1}', Usage(), 1.0, []))
    assert Client(Settings("gpt-4o")).ask(Request(messages, schema, dict)).value == {"a": 1}
    assert not server.calls


@pytest.mark.parametrize(
    ("name", "effort", "think"),
    [
        ("ollama_chat/qwen3", "xhigh", True),
        ("ollama/qwen3", "xhigh", True),
        ("ollama_chat/qwen3", "minimal", True),
        ("ollama_chat/qwen3", "none", False),
        ("ollama_chat/gpt-oss", "xhigh", "high"),
    ],
)
def test_only_an_effort_of_none_turns_ollamas_thinking_off(
    server, rank, monkeypatch, name, effort, think
):
    monkeypatch.setenv("OLLAMA_API_BASE", server.root)
    rank(name, reasoning_effort=effort)
    assert server.calls[0].body["think"] == think
    with pytest.raises(kw.LLMSetupError, match="does not take reasoning_effort='hihg'"):
        rank(name, reasoning_effort="hihg")


@pytest.mark.parametrize("name", ["my-deployment", "gpt-4o"])
def test_an_azure_deployment_without_its_prefix_is_told_so(server, rank, monkeypatch, name):
    monkeypatch.setenv("AZURE_API_KEY", server.key)
    missing = Fail(404, "Resource not found", "404")
    path = f"/openai/deployments/{name}/"
    server.respond = lambda call: GOOD if call.path.startswith(path) else missing
    with pytest.raises(kw.LLMSetupError, match=f"name it azure/{name}"):
        rank(name)
    assert rank(f"azure/{name}").ranked_wordlists == [RANKING] * 3

    for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(variable)
    with pytest.raises(kw.LLMSetupError, match="azure/"):
        Client(Settings(name)).model.key()
