"""Fill the `heard` column of podcast.tsv: speak each `said`, and let Whisper write it down.

The sentences were written by a language model for this project, the people are invented and
the speech is synthetic (Open JTalk, voice "Mei"). The errors are Whisper's own.

Install and convert the model once, then run it beside podcast.tsv and glossary.csv:

    pip install pyopenjtalk-plus faster-whisper scipy transformers torch
    ct2-transformers-converter --model openai/whisper-small --output_dir whisper-small-int8 \\
        --quantization int8 --copy_files tokenizer.json preprocessor_config.json
    python make_podcast.py whisper-small-int8

Rows that have a `heard` are kept: empty the cell to make it again.
"""

import csv
import random
import re
import sys
from pathlib import Path

import pyopenjtalk
from faster_whisper import WhisperModel
from scipy.signal import resample_poly

HERE = Path(__file__).parent
RATE = 16000
LONG_VOWEL = re.compile("(?<=[コソトボロョユュ])ウ")  # サトウ is spoken サトー


def spoken(said, readings):
    """Put each term's reading in its place, longest first, never inside a Latin word."""
    words = "|".join(map(re.escape, sorted(readings, key=len, reverse=True)))
    return re.sub(rf"(?<![A-Za-z])(?:{words})(?![A-Za-z])", lambda m: readings[m[0]], said)


def speak(text, seed):
    rng = random.Random(seed)
    wave, rate = pyopenjtalk.tts(text, speed=rng.uniform(1.0, 1.2), half_tone=rng.uniform(-3, 1))
    if len(wave) > 28 * rate:
        raise ValueError(f"{seed} is longer than 28 seconds")
    wave = resample_poly(wave, RATE, rate)
    return (0.9 * wave / abs(wave).max()).astype("float32")


def main():
    model = WhisperModel(sys.argv[1], device="cpu", compute_type="int8", cpu_threads=1)
    with (HERE / "glossary.csv").open(encoding="utf-8", newline="") as file:
        readings = {r["word"]: LONG_VOWEL.sub("ー", r["reading"]) for r in csv.DictReader(file)}
    table = HERE / "podcast.tsv"
    rows = [line.split("\t") for line in table.read_text(encoding="utf-8").splitlines()]
    for row in rows[1:]:
        name, said, heard = row
        if heard:
            continue
        segments, _ = model.transcribe(
            speak(spoken(said, readings), name),
            language="ja",
            beam_size=1,
            temperature=0,
            condition_on_previous_text=False,
            without_timestamps=True,
        )
        row[2] = " ".join("".join(segment.text for segment in segments).split())
        table.write_text("".join("\t".join(r) + "\n" for r in rows), encoding="utf-8")
        print(name, flush=True)


if __name__ == "__main__":
    main()
