local answer: number = 42
return answer
