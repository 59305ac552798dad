// Package weald holds this module's own source, so that weald new can give a model the very Weald that made it.
// The engine is in package engine, and the models are under models.
package weald

import "embed"

// Source has all that another module needs to import this one, and the model that weald new starts from.
//
//go:embed go.mod go.sum LICENSE bench cli cmd/wealdgen cpu engine examples/starter files gpu internal kernels libweald models
var Source embed.FS
