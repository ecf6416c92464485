"""Check `cer` and `wer` against jiwer on what Whisper wrote for Common Voice.

python scripts/measure_error_rates.py PATH/TO/kotoba-whisper
"""

import statistics
import sys
from pathlib import Path

import jiwer

import kikiwake as kw

if __name__ == "__main__":
    for file in sorted(Path(sys.argv[1], "eval_pipeline").glob("model-whisper-*common_voice*.csv")):
        devset = kw.load_examples(file, inputs=["prediction_norm"])
        said, heard = (
            [row[f"{side}_norm"] for row in devset] for side in ("reference", "prediction")
        )
        for metric, peer in [(kw.metrics.cer, jiwer.cer), (kw.metrics.wer, jiwer.wer)]:
            run = kw.Evaluate(devset, metric.using(gold="reference_norm"))(lambda text: text)
            rows = statistics.fmean(row.scores[metric.name] for row in run.rows)
            print(
                f"{file.name.partition('.')[0]}: {metric.name} {run.score:.6f} {run.interval:.3f}, "
                f"jiwer {peer(said, heard):.6f}, mean of rows {rows:.3f}"
            )
