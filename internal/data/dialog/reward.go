package dialog

import (
	"strconv"

	"github.com/babizoo/babizoo/unified"
)

// Taught reports whether the turns are a lesson, in which the replies are a learner's and may be wrong. A lesson has
// a teacher, or a reply with a reward and no gold answer.
func Taught(turns []unified.Turn) bool {
	for i := range turns {
		turn := &turns[i]
		isLearnerReply := turn.Reward != nil && turn.IsReply() && turn.Answers == nil
		if isLearnerReply || turn.Has(unified.Teacher) {
			return true
		}
	}
	return false
}

// IsRewarded reports whether the answer in turns[0] is rewarded, on its own line or by the feedback that follows it.
func IsRewarded(turns []unified.Turn) bool {
	if Rewarded(&turns[0]) {
		return true
	}
	return len(turns) > 1 && turns[1].Has(unified.Teacher) && Rewarded(&turns[1])
}

// Rewarded reports whether the turn carries a reward above zero.
func Rewarded(turn *unified.Turn) bool {
	return turn.Reward != nil && *turn.Reward > 0
}

// RewardText returns the turn's reward as a field of a text file, or "" if it has none.
func RewardText(turn *unified.Turn) string {
	if turn.Reward == nil {
		return ""
	}
	return strconv.FormatFloat(*turn.Reward, 'f', -1, 64)
}
