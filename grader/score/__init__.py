"""From a run to a judgement of each answer, and from judgements to points."""
