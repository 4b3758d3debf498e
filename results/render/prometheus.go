package render

import (
	"bufio"
	"slices"

	model "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"commbench/results/report"
)

// writePrometheus prints gauges in the text exposition format, which the node exporter's textfile collector reads.
func writePrometheus(w *bufio.Writer, r *report.Report, _ int) error {
	var families []*model.MetricFamily
	byName := map[string]*model.MetricFamily{}
	for _, metric := range slices.Concat(outcomeMetrics(r), r.Metrics) {
		family := byName[metric.Name]
		if family == nil {
			name := "commbench_" + string(r.Kind) + "_" + metric.Name
			family = &model.MetricFamily{Name: &name, Help: &metric.Help, Type: model.MetricType_GAUGE.Enum()}
			byName[metric.Name] = family
			families = append(families, family)
		}
		sample := &model.Metric{Gauge: &model.Gauge{Value: &metric.Value}}
		for _, label := range metric.Labels {
			sample.Label = append(sample.Label, &model.LabelPair{Name: &label.Name, Value: &label.Value})
		}
		family.Metric = append(family.Metric, sample)
	}
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(w, family); err != nil {
			return err
		}
	}
	return nil
}

// outcomeMetrics have a sample for every verdict and severity, so that an alert never meets one that is absent.
func outcomeMetrics(r *report.Report) (metrics []report.Metric) {
	add := func(name, help, label, labelValue string, value float64) {
		labels := []report.Fact{{Name: label, Value: labelValue}}
		metrics = append(metrics, report.Metric{Name: name, Help: help, Labels: labels, Value: value})
	}
	for _, verdict := range []report.Verdict{report.Pass, report.Fail, report.Incomplete} {
		add("verdict", "How the run ended.", "verdict", string(verdict), report.OneIf(report.Outcome(r) == verdict))
	}
	for _, severity := range []report.Severity{report.SeverityFail, report.SeverityWarn} {
		isOther := func(f report.Finding) bool { return f.Severity != severity }
		count := len(slices.DeleteFunc(slices.Clone(r.Findings), isOther))
		add("findings", "How many findings the run has.", "severity", string(severity), float64(count))
	}
	for _, check := range r.Checks {
		add("check_passed", "Whether a check passed.", "check", check.Name, report.OneIf(check.Verdict == report.Pass))
	}
	return metrics
}
