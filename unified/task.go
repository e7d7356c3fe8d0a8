package unified

// Task is a task family: a kind of training example.
type Task string

// The task families: DialogZoo's seventeen, then three more. DialogZoo does not spell out its codes, so the
// meanings given for ID, MRC, QCR, RRR, DT and SP are our interpretation.
const (
	TaskID   Task = "ID"   // intent detection
	TaskMRC  Task = "MRC"  // reading comprehension
	TaskER   Task = "ER"   // emotion recognition
	TaskMCQA Task = "MCQA" // multiple choice
	TaskQCR  Task = "QCR"  // question rewriting
	TaskRRR  Task = "RRR"  // role relations
	TaskCI   Task = "CI"   // character identification
	TaskSF   Task = "SF"   // slot filling
	TaskDCRG Task = "DCRG" // response generation
	TaskCC   Task = "CC"   // chit-chat
	TaskABSA Task = "ABSA" // aspect sentiment
	TaskT2S  Task = "T2S"  // text to SQL
	TaskDST  Task = "DST"  // state tracking
	TaskDT   Task = "DT"   // data to text
	TaskDS   Task = "DS"   // summary
	TaskSP   Task = "SP"   // semantic parsing
	TaskNLI  Task = "NLI"  // inference
	TaskQA   Task = "QA"   // questions without a passage
	TaskREC  Task = "REC"  // recommendation
	TaskFB   Task = "FB"   // predicting a teacher's feedback
)

// Tasks returns all families, in the order in which they are declared.
func Tasks() []Task {
	return []Task{
		TaskID, TaskMRC, TaskER, TaskMCQA, TaskQCR, TaskRRR, TaskCI, TaskSF, TaskDCRG, TaskCC,
		TaskABSA, TaskT2S, TaskDST, TaskDT, TaskDS, TaskSP, TaskNLI, TaskQA, TaskREC, TaskFB,
	}
}
