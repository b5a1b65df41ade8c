/* Answers for a pool that reads a fixed number of rows. Any more would become the next query's
 * result, so an answer leaves only when it is whole and its number of rows is right. */
#pragma once

#include "chudf/execute/flow.h"

/* Moves the output's whole rows to the answer. */
MUST_USE Status held_answer_take_rows(Flow *flow);

/* Sends the answer if there is one, and every row of its chunk has been answered. */
MUST_USE Status held_answer_send(Flow *flow);
