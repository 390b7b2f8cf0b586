# The tables of scripts/validate-simulator, from an array of {program, policy, predicted, real: [...]}.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def percent: "\(100 * . | round + 0)%";
def row: "| " + join(" | ") + " |";
def figures: {cycles: (.minor_cycles + .major_cycles), peak: .peak_committed_mb, mean: .mean_committed_mb};
def columns: "cycles", "peak", "mean";

def compared($column):
  [.real[] | figures[$column]] as $runs
  | {predicted: (.predicted | figures[$column]), real: ($runs | median), least: ($runs | min), most: ($runs | max)}
  | .error = .predicted / .real - 1;

def cell: "\(.real | round), \(.predicted | round), \(if .error >= 0.005 then "+" else "" end)\(.error | percent)";
def over_all($title; measure): . as $rows | [$title, (columns as $column | $rows | map(compared($column)) | measure)] | row;
def median_error: map(.error | fabs) | median | percent;

# Of one program's policies: each pair whose second needed more memory.
def pairs: map(compared("mean")) | [combinations(2) | select(.[0].real < .[1].real)];
def count_ranked(counts): map(select(pairs | map(select(counts)) | all(.[0].predicted < .[1].predicted))) | length;

(["Program", "Policy", "Collections", "Peak memory", "Mean memory"] | row),
"|---|---|---|---|---|",
(.[] | ["`\(.program)`", "`\(.policy)`", (compared(columns) | cell)] | row),
"",
(["", "Collections", "Peak memory", "Mean memory"] | row),
"|---|---|---|---|",
over_all("Median error"; median_error),
(map(select(.policy != $recorded)) | over_all("The same, without `\($recorded)`"; median_error)),
over_all("Largest error"; map(.error | fabs) | max | percent),
over_all("Errors over 30%"; "\(map(select(.error | fabs > 0.3)) | length) of \(length)"),
over_all("Median range of the real runs"; map((.most - .least) / .real) | median | percent),
"",
(group_by(.program)
  | "By mean memory, the order is that of the real medians for \(count_ranked(true)) of \(length) programs.",
    "Where two policies whose real runs overlap count as tied, it is right for \(count_ranked(.[0].most < .[1].least)).")
