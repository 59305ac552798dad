package ranks

// Lead has the leader alone do something that exchanges nothing, such as writing a file. All ranks get its error.
func (t *Team) Lead(do func() error) (err error) {
	if t.Leads() {
		err = do()
	}
	return t.Agree(err)
}

// Ask is like [Team.Lead], and gives all ranks the text that the leader has found.
func Ask[Text ~string | ~[]byte](t *Team, find func() (Text, error)) (text Text, err error) {
	err = t.Lead(func() (err error) {
		text, err = find()
		return err
	})
	if err != nil {
		return text, err
	}
	bytes, err := FromLeader(t, []byte(text)...)
	return Text(bytes), err
}

// Merged is [Combine] for one value, in code that has no error to return. It must not be met by [Team.Agree].
// If a rank has ended, the value is this rank's own, and the next exchange gives the error.
func Merged[T any](t *Team, value T, combine func(a, b T) T) T {
	values := []T{value}
	if Combine(t, values, combine) != nil {
		return value
	}
	return values[0]
}

// Any reports whether something holds on any rank, as [Merged] does. It settles what depends on a clock or a signal.
func (t *Team) Any(holds bool) bool { return Merged(t, holds, func(a, b bool) bool { return a || b }) }
