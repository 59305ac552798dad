package models

// Accounted is a [Model] that keeps a forester's accounts of its stems.
type Accounted interface {
	// Accounts returns those of the last step, species by species. A model that has taken no step since it was opened has only its closing stock.
	Accounts() []Account
	// Dead lists the stems that the last step took. It is nil unless the settings ask for it.
	Dead() (*Listing, error)
}

// Account is an amount of one species in one step. In each quantity,
// opening + planted + recruited + growth - died - removed = closing.
type Account struct {
	Species string
	// Item is one of those words. Cause says why stems died or were removed.
	Item, Cause string
	// Stems counts those of the whole plot. Basal area is in m², volume in m³ and carbon in tonnes.
	Stems                                                                    int
	StemsPerHectare, BasalAreaPerHectare, VolumePerHectare, CarbonPerHectare float64
}
