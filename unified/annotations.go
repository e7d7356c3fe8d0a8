package unified

// All fields of the annotations are optional, because each of DialogZoo's datasets fills only a few of them.

// BeliefState is what the user has asked for so far, within one domain or intent.
type BeliefState struct {
	Intent                 *string  `json:"intent,omitzero"`
	InformedSlotValueTable []Slot   `json:"informed_slot_value_table,omitzero"`
	RequestedSlots         []string `json:"requested_slots,omitzero"`
	Domain                 *string  `json:"domain,omitzero"`
}

// DialogAct is what a speaker does with a turn, such as to inform or to request.
type DialogAct struct {
	Act            *string `json:"act,omitzero"`
	SlotValueTable []Slot  `json:"slot_value_table,omitzero"`
	Domain         *string `json:"domain,omitzero"`
}

// SlotsToFill holds the slot values that a turn's own text names.
type SlotsToFill struct {
	Intent         *string `json:"intent,omitzero"`
	SlotValueTable []Slot  `json:"slot_value_table,omitzero"`
}

// Slot is a slot with its values. An absent Relation means "equals".
type Slot struct {
	Slot     *string     `json:"slot,omitzero"`
	Values   []SlotValue `json:"values,omitzero"`
	Relation *string     `json:"relation,omitzero"`
}

// SlotValue is a value and, if the turn's text names it, its place there.
type SlotValue struct {
	Value *string `json:"value,omitzero"`
	// CanonicalValue is written under DialogZoo's own spelling; both spellings are read.
	CanonicalValue *string `json:"cononical_value,omitzero" shape:"alias=canonical_value"`
	Start          *int    `json:"start,omitzero" shape:"min=0,needs=end"`
	End            *int    `json:"end,omitzero" shape:"min=0,needs=start"`
}

// Span is a value and its place in the turn's text, in code points and with End excluded.
type Span struct {
	Value *string `json:"value,omitzero"`
	Start *int    `json:"start,omitzero" shape:"min=0,needs=end"`
	End   *int    `json:"end,omitzero" shape:"min=0,needs=start"`
}

// NamedEntity lists a turn's mentions of one type of entity.
type NamedEntity struct {
	Type   *string `json:"type,omitzero"`
	Values []Span  `json:"values,omitzero"`
}

// Aspect is an opinion about a target.
type Aspect struct {
	Target    *Span   `json:"target,omitzero"`
	Category  *string `json:"category,omitzero"`
	Opinion   *Span   `json:"opinion,omitzero"`
	Sentiment *string `json:"sentiment,omitzero"`
}

// Emotion is what a speaker feels, and what shows it.
type Emotion struct {
	Emotion       *string    `json:"emotion,omitzero"`
	Sentiment     *string    `json:"sentiment,omitzero"`
	Evidences     []Evidence `json:"evidences,omitzero"`
	EvidenceTypes []string   `json:"evidence_types,omitzero"`
}

// Evidence is a stretch of some turn that causes or shows an emotion.
type Evidence struct {
	Turn  *int    `json:"turn,omitzero" shape:"min=0"`
	Span  *string `json:"span,omitzero"`
	Start *int    `json:"start,omitzero" shape:"min=0,needs=end"`
	End   *int    `json:"end,omitzero" shape:"min=0,needs=start"`
}

// InstanceRelation says how two people or things of a dialog are related.
type InstanceRelation struct {
	Instance1 *string    `json:"instance1,omitzero"`
	Instance2 *string    `json:"instance2,omitzero"`
	Relations []Relation `json:"relations,omitzero"`
}

// Relation is a relation and the words that reveal it.
type Relation struct {
	Relation *string `json:"relation,omitzero"`
	Trigger  *string `json:"trigger,omitzero"`
}

// RoleRelation says how the speakers are related, as of a turn.
type RoleRelation struct {
	Turn     *int    `json:"turn,omitzero" shape:"min=0"`
	Relation *string `json:"relation,omitzero"`
}

// RolePersona lists the traits of one speaker.
type RolePersona struct {
	Name     *string   `json:"name,omitzero"`
	Personas []Persona `json:"personas,omitzero"`
}

// Persona is a trait, and the degree or sign with which a speaker has it.
type Persona struct {
	Persona   *string `json:"persona,omitzero"`
	Sentiment *int    `json:"sentiment,omitzero"`
}
