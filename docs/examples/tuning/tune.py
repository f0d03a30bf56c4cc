"""Searches for the TEMPERATURE at which tour.cpp finds the shortest tours.

Usage: python tune.py [TRIALS]
"""

import json
import subprocess
import sys

import optuna

JUDGE = ["judge", "run", "tour.cpp", "--tests", "in", "--objective", "min", "--no-record"]


def total_length(trial: optuna.Trial) -> float:
    temperature = trial.suggest_float("TEMPERATURE", 1, 1000, log=True)
    command = [*JUDGE, "-D", f"TEMPERATURE={temperature}", "--json", "-"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode == 1:
        # A case has failed, and the total of the others would look too good.
        raise optuna.TrialPruned
    if finished.returncode != 0:
        sys.exit(finished.stderr)
    return float(json.loads(finished.stdout)["solutions"][0]["score"])


study = optuna.create_study(direction="minimize", sampler=optuna.samplers.TPESampler(seed=1))
study.optimize(total_length, n_trials=int(sys.argv[1]) if sys.argv[1:] else 30)
print(f"-D TEMPERATURE={study.best_params['TEMPERATURE']}")
