// Package query lets a view ask its questions as it draws. Each question has a slot, which keeps the last answer on show
// until the next one arrives.
package query

import (
	"encoding/json"
	"reflect"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Transport sends a question as JSON, and later calls reply with the answer or a failure.
type Transport func(name, body string, aboutEditor bool, reply func(answer, failure string))

// Status says how far an answer can be trusted.
type Status struct {
	// Known is set once the slot has had any answer, and Fresh when that is to the present question.
	Known, Fresh bool
	Failure      string
}

// Answer is the last answer of a slot.
type Answer[A any] struct {
	Status
	Value A
}

// key is all that an answer depends on.
type key struct {
	body                    string
	generation, textVersion int
}

type slot struct {
	answered       key
	known          bool
	value          any
	failure        string
	inFlight, used bool
}

// Cache holds the slots of the view on show.
type Cache struct {
	send                    Transport
	redraw                  func()
	slots                   map[string]*slot
	generation, textVersion int
	waiting                 bool
	// direct, if it is set, answers synchronously, and the fields above are unused.
	direct protocol.Asker
}

// Direct makes a cache for a drawing that is made once, beside its engine.
func Direct(engine protocol.Asker) *Cache { return &Cache{direct: engine} }

// New makes a cache that calls redraw after each reply.
func New(send Transport, redraw func()) *Cache {
	return &Cache{send: send, redraw: redraw, slots: map[string]*slot{}}
}

// Begin starts a drawing, and forgets the slots that the last one didn't use.
func (c *Cache) Begin(generation, textVersion int) {
	c.generation, c.textVersion, c.waiting = generation, textVersion, false
	for name, s := range c.slots {
		if !s.used {
			delete(c.slots, name)
		}
		s.used = false
	}
}

// Waiting reports whether the drawing lacks a fresh answer.
func (c *Cache) Waiting() bool { return c.waiting }

// Ask gives the last answer to a question about the catalog, and asks again if that is out of date. Questions of one type
// need different slots if one's answer mustn't be shown while the other's is awaited.
func Ask[A any](c *Cache, slot string, question protocol.Question[A]) Answer[A] {
	return typed[A](c.ask(slot, question, reflect.TypeFor[A](), false))
}

// AskEditor is Ask for a question whose answer also depends on the editor's text.
func AskEditor[A any](c *Cache, slot string, question protocol.Question[A]) Answer[A] {
	return typed[A](c.ask(slot, question, reflect.TypeFor[A](), true))
}

func typed[A any](value any, status Status) Answer[A] {
	answer := Answer[A]{Status: status}
	if pointer, ok := value.(*A); ok {
		answer.Value = *pointer
	} else {
		answer.Value, _ = value.(A)
	}
	return answer
}

func (c *Cache) ask(slotName string, question any, answerType reflect.Type, aboutEditor bool) (any, Status) {
	if c.direct != nil {
		value, err := c.direct.Ask(question)
		if err != nil {
			return nil, Status{Known: true, Fresh: true, Failure: err.Error()}
		}
		return value, Status{Known: true, Fresh: true}
	}
	name := protocol.Name(question)
	s := c.slot(name, slotName)
	body, _ := json.Marshal(question)
	wanted := key{body: string(body), generation: c.generation}
	if aboutEditor {
		wanted.textVersion = c.textVersion
	}
	fresh := s.known && s.answered == wanted
	c.waiting = c.waiting || !fresh
	if !fresh && !s.inFlight {
		s.inFlight = true
		c.send(name, wanted.body, aboutEditor, func(answer, failure string) {
			s.inFlight = false
			// While the user types, an answer about older text is still worth showing. An answer from other sources isn't.
			if wanted.generation == c.generation {
				s.store(wanted, answerType, answer, failure)
			}
			c.redraw()
		})
	}
	return s.value, Status{Known: s.known, Fresh: fresh, Failure: s.failure}
}

func (s *slot) store(answered key, answerType reflect.Type, answer, failure string) {
	s.answered, s.known, s.value, s.failure = answered, true, nil, failure
	if failure != "" {
		return
	}
	s.value = reflect.New(answerType).Interface()
	if err := json.Unmarshal([]byte(answer), s.value); err != nil {
		s.value, s.failure = nil, "The engine's answer can't be read: "+err.Error()
	}
}

func (c *Cache) slot(question, name string) *slot {
	s := c.slots[question+" "+name]
	if s == nil {
		s = &slot{}
		c.slots[question+" "+name] = s
	}
	s.used = true
	return s
}
