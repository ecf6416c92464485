"""What each provider really sends, in the form that its documentation or its users report."""

import json
import random
import time

import pytest
from llm_server import USAGE, Fail, Say

import kikiwake as kw
from kikiwake._measure.llm import cache, faults, model
from kikiwake._measure.llm.client import Client
from kikiwake._measure.llm.gateway import load_litellm
from kikiwake._measure.llm.settings import Request, Settings

QUERIES, WORDS = ["アカ", "アキ", "アク"], ["アサ", "アシ", "アス"]
GOOD, RANKING = '{"reranked": [2, 0]}', ["アス", "アサ"]
GEMINI, OPENROUTER = "gemini/gemini-2.5-flash", "openrouter/maker/unlisted"
_draw = random.Random(0)
KATAKANA = [
    "".join(_draw.choices("アイウエオカキクケコザジズゼゾヌネノヤユヨ", k=7)) for _ in range(1100)
]


@pytest.fixture(autouse=True)
def every_provider_is_the_server(server, monkeypatch):
    monkeypatch.setattr(faults, "_FIRST_WAIT", 0.005)
    for provider in ("ANTHROPIC", "GEMINI", "OLLAMA", "OPENROUTER", "LM_STUDIO", "HOSTED_VLLM"):
        monkeypatch.setenv(f"{provider}_API_BASE", server.root)
        monkeypatch.setenv(f"{provider}_API_KEY", server.key)
    server.respond = lambda _: GOOD


def rank(model_name, count=1, words=WORDS, **options):
    options = {"topn": 2, "batch_size": 1, "model_name": model_name} | options
    return kw.rank_by_reasoning_llm(QUERIES[:count], [words] * count, **options)


def tokens_in(call):
    messages = call.body.get("messages") or [{"role": "user", "content": call.body["prompt"]}]
    return load_litellm().token_counter(model="gpt-4", messages=messages)


def having_read(tokens, content=GOOD):
    return Say(content, usage=USAGE | {"prompt_tokens": tokens, "total_tokens": tokens + 100})


def gemini_limit(quota, delay):
    details = [
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": quota}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    return Fail(429, body={"error": {"code": 429, "message": message, "details": details}})


def test_geminis_wait_is_read_from_the_body(server):
    server.script = [gemini_limit("GenerateRequestsPerMinutePerProjectPerModel", "0.3s")]
    assert rank(GEMINI).ranked_wordlists == [RANKING]
    assert server.calls[1].time - server.calls[0].time >= 1.3


def test_a_wait_in_milliseconds_outranks_the_one_in_seconds(server):
    server.script = [Fail(429, headers={"retry-after-ms": "400", "retry-after": "100"})]
    rank("gpt-4o-mini")
    assert 0.4 <= server.calls[1].time - server.calls[0].time < 100


def test_a_queue_at_a_rate_limit_loses_no_query(server):
    opens = [0.0]

    def one_at_a_time(_):
        with server.lock:
            if time.monotonic() < opens[0]:
                return Fail(429, headers={"retry-after-ms": "250"})
            opens[0] = time.monotonic() + 0.2
        return GOOD

    server.respond = one_at_a_time
    output = kw.rank_by_llm(["ア" * n for n in range(1, 9)], [WORDS] * 8, topn=2, max_retries=3)
    assert output.ranked_wordlists == [RANKING] * 8


def test_a_rate_limit_that_lets_nothing_through_is_not_waited_on_for_ever(server):
    server.respond = lambda _: Fail(429, headers={"retry-after-ms": "1"})
    with pytest.warns(kw.KikiwakeWarning, match="failed 5 times"):
        rank("gpt-4o-mini")


@pytest.mark.parametrize(
    "name", ["gemini/gemini-3-pro-preview", "openrouter/google/gemini-3.1-pro"]
)
def test_gemini_3_gets_no_temperature_under_one(server, name):
    assert "temperature" in rank(name).metrics_metadata["dropped_parameters"]
    body = server.calls[0].body
    assert body.get("generationConfig", body).get("temperature", 1) == 1


FLAGGED = {"reasons": ["violence"], "flagged_input": "invalid model, PerDay"}
INVALID_PROMPT = (
    "Invalid prompt: your prompt was flagged as potentially violating our usage policy. Please try "
    "again with a different prompt: https://platform.openai.com/docs/guides/reasoning#advice"
)
ONE_INPUT = {
    "moderation": (
        OPENROUTER,
        Fail(403, body={"error": {"code": 403, "message": "Refused here", "metadata": FLAGGED}}),
        "Refused here",
    ),
    "invalid_prompt": ("gpt-5.4", Fail(400, INVALID_PROMPT, "invalid_prompt"), "was flagged"),
    "a link": ("gpt-5.4", Fail(400, "Odd text: https://example.com/reasoning/json"), "Odd text"),
    "bare text": ("lm_studio/x", Fail(400, body={"error": "Bad role"}), "Bad role"),
    "bare text, 200": ("openai/x", Fail(200, body={"error": "Odd route"}), "Odd route"),
    "too long": (
        "ollama_chat/x",
        Fail(500, body={"error": "the input length exceeds the context length"}),
        "exceeds the context",
    ),
}


@pytest.mark.parametrize("fault", ONE_INPUT)
def test_a_fault_in_one_input_fails_that_query_alone(server, fault):
    name, failure, cause = ONE_INPUT[fault]
    server.script = [failure]
    with pytest.warns(kw.KikiwakeWarning, match=f"1 queries failed.*{cause}"):
        output = rank(name, 3, reasoning_effort="low" if name == "gpt-5.4" else None)
    assert (output.ranked_wordlists, len(server.calls)) == ([[], RANKING, RANKING], 3)


def test_an_effort_that_was_accepted_is_not_blamed_later(server):
    server.script = [GOOD, Fail(400, "This text cannot be used for reasoning")]
    with pytest.warns(kw.KikiwakeWarning, match="1 queries failed"):
        output = rank("gpt-5.4", 3, reasoning_effort="low")
    assert output.ranked_wordlists == [RANKING, [], RANKING]


@pytest.mark.parametrize(
    ("name", "failure", "mend"),
    [
        (
            "claude-haiku-4-5",
            Fail(400, "You have reached your specified API usage limits."),
            "quota",
        ),
        ("claude-haiku-4-5", Fail(429, "Monthly cap", "enforced_spend_limit_reached"), "quota"),
        (GEMINI, gemini_limit("GenerateRequestsPerDayPerProjectPerModel", "20s"), "quota"),
        (GEMINI, Fail(400, "API key expired. Please renew the API key."), "key .* refused"),
        ("gpt-4o-mini", Fail(429, "Monthly cap", "project_spend_limit_exceeded"), "quota"),
        ("gpt-4o-mini", Fail(429, "No credit", "credit_balance_exhausted"), "quota"),
        (OPENROUTER, Fail(402, "Insufficient credits"), "quota"),
        (OPENROUTER, Fail(403, "Key limit exceeded"), "quota"),
        (OPENROUTER, Fail(400, "maker/unlisted is not a valid model ID"), "Unknown model"),
        ("gpt-4o-mini", Fail(403, "Project does not have access"), "key .* refused"),
        ("ollama/x", Fail(404, body={"error": "model 'x' not found"}), "Unknown model"),
    ],
)
def test_a_fault_in_the_account_stops_the_run(server, name, failure, mend):
    server.script = [failure]
    with pytest.raises(kw.LLMSetupError, match=mend):
        rank(name, 3)
    assert len(server.calls) == 1


@pytest.mark.parametrize(
    "price",
    [
        {"cost": 0.02, "cost_details": {"upstream_inference_cost": 0.019}},
        {"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.019}},
    ],
)
def test_openrouters_own_price_is_the_cost_and_counts_against_the_budget(server, price):
    server.respond = lambda _: Say(GOOD, usage=USAGE | price)
    with pytest.warns(kw.KikiwakeWarning, match="1 queries were not asked"):
        output = rank(OPENROUTER, 3, max_cost=0.03)
    assert output.metrics_metadata["cost"]["total_cost"] == pytest.approx(0.04)
    assert server.calls[0].body["plugins"] == [{"id": "context-compression", "enabled": False}]


def test_a_budget_stops_at_a_reply_that_has_no_price(server):
    with pytest.raises(kw.LLMSetupError, match=r"price .* is unknown"):
        rank(OPENROUTER, 3, max_cost=1)
    assert len(server.calls) == 1


@pytest.mark.parametrize("name", ["ollama/x", "ollama_chat/x"])
def test_ollama_is_given_a_context_that_holds_the_prompt_and_the_reply(server, name):
    server.respond = lambda call: having_read(
        min(tokens_in(call), call.body["options"].get("num_ctx", 4096))
    )
    assert rank(name, words=KATAKANA).ranked_wordlists == [[KATAKANA[2], KATAKANA[0]]]
    (call,) = server.calls
    options = call.body["options"]
    assert options["num_ctx"] >= tokens_in(call) + options["num_predict"] > 10_000
    assert (call.body["truncate"], call.body["shift"]) == (False, False)


@pytest.mark.parametrize("name", ["ollama/x", "ollama_chat/x"])
def test_text_that_ollama_cut_off_is_asked_for_again(server, name):
    server.script = [Say("Half of an", "length"), "The whole answer."]
    reply = Client(Settings(name)).ask(Request([{"role": "user", "content": "Why?"}]))
    assert reply.value == "The whole answer."
    assert [call.body["options"]["num_predict"] for call in server.calls] == [1000, 3000]


@pytest.mark.parametrize(
    ("name", "read"),
    [("ollama/x", 4096), ("openai/x", 8192), ("openai/x", 8194), ("openai/x", 3000)],
)
def test_a_prompt_that_the_server_cut_fails_its_query(server, name, read):
    server.respond = lambda _: having_read(read)
    with pytest.warns(kw.KikiwakeWarning, match=f"cut the prompt: it read {read:,} tokens"):
        assert rank(name, words=KATAKANA).ranked_wordlists == [[]]
    assert (len(server.calls), cache.contents()) == (1, [])


def test_a_more_compact_tokenizer_is_not_taken_for_a_cut(server):
    server.respond = lambda call: having_read(round(tokens_in(call) * 0.55))
    assert rank("openai/x", words=KATAKANA).metrics_metadata["failures"] == []


def test_a_cached_reply_to_a_cut_prompt_is_not_used(server, monkeypatch):
    server.script = [having_read(4096, '{"reranked": [1, 0]}')]
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(model.Model, "was_cut", lambda *_: False)
        rank("ollama/x", words=KATAKANA)
    server.respond = lambda call: having_read(tokens_in(call))
    assert rank("ollama/x", words=KATAKANA).ranked_wordlists == [[KATAKANA[2], KATAKANA[0]]]


def test_a_prompt_is_measured_in_tokens_and_not_in_bytes(server):
    with pytest.raises(kw.InputError, match="more than the model's 8,192 tokens"):
        rank("gpt-4", words=KATAKANA[:800])  # These take under three bytes a token.
    assert not server.calls
    server.respond = lambda call: having_read(tokens_in(call))
    rank("gpt-4", words=[f"international understanding {n}" for n in range(900)])
    assert len(json.dumps(server.calls[0].body)) > 3 * 8192 > 3 * tokens_in(server.calls[0])


@pytest.mark.parametrize(
    "refusal",
    [
        "'max_tokens' or 'max_completion_tokens' is too large: 33000. This model's maximum context "
        "length is 8192 tokens and your request has 300 input tokens (33000 > 8192 - 300).",
        "This model's maximum context length is 8192 tokens. However, you requested 33300 tokens "
        "(300 in the messages, 33000 in the completion).",
        "This model's maximum context length is 8192 tokens. However, you requested 33000 output "
        "tokens and your prompt contains at least 300 input tokens.",
        "`inputs` tokens + `max_new_tokens` must be <= 8192.",
        "The maximum tokens you requested exceeds the model limit of 8192.",
    ],
)
def test_a_limit_past_the_servers_context_is_left_to_the_server(server, refusal):
    failure = Fail(400, body={"object": "error", "message": refusal, "code": 400})
    server.respond = lambda call: failure if "max_tokens" in call.body else GOOD
    output = rank("hosted_vllm/x", reasoning_effort="medium")
    assert output.ranked_wordlists == [RANKING]
    assert output.metrics_metadata["dropped_parameters"] == ["max_tokens"]

    server.respond, server.calls = lambda _: failure, []
    with pytest.warns(kw.KikiwakeWarning, match="1 queries failed.*8192"):
        rank("hosted_vllm/x")
    assert len(server.calls) == 2


@pytest.mark.parametrize("name", ["lm_studio/x", "openai/x"])
def test_lm_studios_bare_error_leads_to_plain_json(server, name):
    server.script = [
        Fail(400, body={"error": "Invalid JSON Schema: minItems"}),
        Fail(400, body={"error": "'response_format.type' must be 'json_schema' or 'text'"}),
    ]
    assert rank(name).ranked_wordlists == [RANKING]
    assert "response_format" not in server.calls[2].body


@pytest.mark.parametrize("name", [OPENROUTER, "openai/x"])
def test_text_that_ended_in_an_error_is_asked_for_again(server, name):
    server.script = [Say("Half of an", "error"), "The whole answer."]
    reply = Client(Settings(name)).ask(Request([{"role": "user", "content": "Why?"}]))
    assert reply.value == "The whole answer."


def test_a_text_reply_loses_its_thinking(server):
    server.script = ["<answer>draft</answer>\n</think>\n\n<answer>final</answer>"]
    reply = Client(Settings("openai/x")).ask(Request([{"role": "user", "content": "Why?"}]))
    assert reply.value == "<answer>final</answer>"
