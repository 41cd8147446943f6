package dev.docket.simulation.agent;

import static org.springframework.asm.Opcodes.ASM9;
import static org.springframework.asm.Opcodes.ICONST_0;
import static org.springframework.asm.Opcodes.LCONST_0;

import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;

/** Fixes the order of {@code Set.of} and {@code Map.of}, which the JDK varies with each start. */
final class SaltRemover extends ClassVisitor {
  SaltRemover(ClassVisitor next) {
    super(ASM9, next);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] exceptions) {
    return new MethodVisitor(ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      @Override
      public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        switch (name) {
          case "SALT32L" -> super.visitInsn(LCONST_0);
          case "REVERSE" -> super.visitInsn(ICONST_0);
          default -> super.visitFieldInsn(opcode, owner, name, descriptor);
        }
      }
    };
  }
}
