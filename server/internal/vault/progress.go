package vault

import "context"

// Progress is told how far a long piece of work has come.
type Progress func(message string, done, total int)

type progressKey struct{}

// WithProgress has long work under ctx report to progress.
func WithProgress(ctx context.Context, progress Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, progress)
}

func report(ctx context.Context, message string, done, total int) {
	if progress, _ := ctx.Value(progressKey{}).(Progress); progress != nil {
		progress(message, done, total)
	}
}
