; What LLVM's code generator calls for want of an instruction. A process need not have a C compiler's
; run-time library, so these stand in for it. They are compiled without optimisation, which would
; turn each back into a call to itself.

; LLVM expands a division that is wider than any library's.
define i128 @__udivti3(i128 %a, i128 %b) nounwind {
  %x = zext i128 %a to i160
  %y = zext i128 %b to i160
  %wide = udiv i160 %x, %y
  %quotient = trunc i160 %wide to i128
  ret i128 %quotient
}

define i128 @__divti3(i128 %a, i128 %b) nounwind {
  %x = sext i128 %a to i160
  %y = sext i128 %b to i160
  %wide = sdiv i160 %x, %y
  %quotient = trunc i160 %wide to i128
  ret i128 %quotient
}

define i128 @__umodti3(i128 %a, i128 %b) nounwind {
  %quotient = call i128 @__udivti3(i128 %a, i128 %b)
  %taken = mul i128 %quotient, %b
  %rest = sub i128 %a, %taken
  ret i128 %rest
}

define i128 @__modti3(i128 %a, i128 %b) nounwind {
  %quotient = call i128 @__divti3(i128 %a, i128 %b)
  %taken = mul i128 %quotient, %b
  %rest = sub i128 %a, %taken
  ret i128 %rest
}

; Scaling by 2^112 moves the exponent to its new bias, and normalises a subnormal.
define float @__extendhfsf2(half %number) nounwind {
  %narrow = bitcast half %number to i16
  %bits = zext i16 %narrow to i32
  %magnitude = and i32 %bits, u0x7FFF
  %shifted = shl i32 %magnitude, 13
  %tiny = bitcast i32 %shifted to float
  %scaled = fmul float %tiny, 0x46F0000000000000
  %finite = bitcast float %scaled to i32
  %special = or i32 %shifted, u0x7F800000
  %is_special = icmp uge i32 %magnitude, u0x7C00
  %unsigned = select i1 %is_special, i32 %special, i32 %finite
  %sign = and i32 %bits, u0x8000
  %high_sign = shl i32 %sign, 16
  %signed = or i32 %unsigned, %high_sign
  %result = bitcast i32 %signed to float
  ret float %result
}

; Adding 0.5 rounds a subnormal result to its last place. A normal one is rounded as an integer.
define half @__truncsfhf2(float %number) nounwind {
  %bits = bitcast float %number to i32
  %magnitude = and i32 %bits, u0x7FFFFFFF
  %absolute = bitcast i32 %magnitude to float
  %aligned = fadd float %absolute, 0.5
  %aligned_bits = bitcast float %aligned to i32
  %subnormal = sub i32 %aligned_bits, u0x3F000000
  %kept = lshr i32 %magnitude, 13
  %odd = and i32 %kept, 1
  %rebiased = sub i32 %magnitude, u0x37FFF001
  %rounded = add i32 %rebiased, %odd
  %normal = lshr i32 %rounded, 13
  %clamped = call i32 @llvm.umin.i32(i32 %normal, i32 u0x7C00)
  %is_subnormal = icmp ult i32 %magnitude, u0x38800000
  %ordered = select i1 %is_subnormal, i32 %subnormal, i32 %clamped
  %is_nan = icmp ugt i32 %magnitude, u0x7F800000
  %unsigned = select i1 %is_nan, i32 u0x7E00, i32 %ordered
  %top = lshr i32 %bits, 16
  %sign = and i32 %top, u0x8000
  %signed = or i32 %unsigned, %sign
  %narrow = trunc i32 %signed to i16
  %result = bitcast i16 %narrow to half
  ret half %result
}

define bfloat @__truncsfbf2(float %number) nounwind {
  %bits = bitcast float %number to i32
  %top = lshr i32 %bits, 16
  %odd = and i32 %top, 1
  %nearly = add i32 %bits, u0x7FFF
  %sum = add i32 %nearly, %odd
  %rounded = lshr i32 %sum, 16
  %is_nan = fcmp uno float %number, 0.0
  %quiet = or i32 %top, u0x40
  %chosen = select i1 %is_nan, i32 %quiet, i32 %rounded
  %narrow = trunc i32 %chosen to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

; An inexact result gets an odd last bit, so that rounding it again is as good as rounding once.
define internal float @round_to_odd(double %number) nounwind {
  %nearest = fptrunc double %number to float
  %back = fpext float %nearest to double
  %bits = bitcast float %nearest to i32
  %wanted = call double @llvm.fabs.f64(double %number)
  %got = call double @llvm.fabs.f64(double %back)
  %went_up = fcmp ogt double %got, %wanted
  %excess = zext i1 %went_up to i32
  %truncated = sub i32 %bits, %excess
  %is_inexact = fcmp one double %number, %back
  %sticky = zext i1 %is_inexact to i32
  %odd = or i32 %truncated, %sticky
  %result = bitcast i32 %odd to float
  ret float %result
}

define half @__truncdfhf2(double %number) nounwind {
  %single = call float @round_to_odd(double %number)
  %result = call half @__truncsfhf2(float %single)
  ret half %result
}

define bfloat @__truncdfbf2(double %number) nounwind {
  %single = call float @round_to_odd(double %number)
  %result = call bfloat @__truncsfbf2(float %single)
  ret bfloat %result
}
