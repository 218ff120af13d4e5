//go:build !linux && !darwin && !windows

package transport

import "context"

func awaitExit(context.Context, int) bool { return false }
